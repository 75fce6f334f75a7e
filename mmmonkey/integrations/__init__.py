"""Adapters for other libraries. Nothing else imports them, or what they need."""
