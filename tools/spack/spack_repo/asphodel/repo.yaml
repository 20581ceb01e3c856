repo:
  namespace: asphodel
  api: v2.0
