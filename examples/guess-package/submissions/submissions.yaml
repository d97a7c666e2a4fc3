partial/linear.py:
  score: 30
