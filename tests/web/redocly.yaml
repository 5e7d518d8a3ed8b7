extends:
  - recommended-strict
telemetry: "off"
rules:
  info-license: "off"
  # A probe has no way to be asked wrongly.
  operation-4xx-response: "off"
