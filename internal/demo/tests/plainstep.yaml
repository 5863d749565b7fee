# Where "plainstep demo --serve" listens.
url: http://127.0.0.1:4747
# Where it sends its mail.
mail: smtp://127.0.0.1:4725
vars:
  # A variable with a name like this one reads ******** in every result.
  DEMO_PASSWORD: layer-by-layer
