repo:
  namespace: sct
  api: v2.0
