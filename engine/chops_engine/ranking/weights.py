class Weights: pass
