problem_format_version: 2025-09
type: [scoring, interactive]
name: Guess the number
uuid: 6f1d2c1e-5b7a-4e0c-9d43-2a8b7c90e511
limits:
  time_limit: 2
