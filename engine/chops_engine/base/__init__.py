"""What every layer shares: errors, limits, findings and small pure helpers."""
