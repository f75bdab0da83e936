# The project that .ci/try-installs adds fieldpact to.
name: shop
profile: shop
flags:
  send_anonymous_usage_stats: false
