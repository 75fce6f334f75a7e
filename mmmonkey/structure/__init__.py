"""Structure that nobody has marked: chunks of tokens, and bags of them."""
