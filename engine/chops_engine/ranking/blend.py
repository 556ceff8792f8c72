BlendRanking=None
