"""Maps of any data whose taxa have coordinates."""
