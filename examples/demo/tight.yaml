# Inline only very small callees.
inline:
  max-weight: 0.2
