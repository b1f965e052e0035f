"""A fitted line becomes sentences, records and charts. Nothing here changes a statistic."""
