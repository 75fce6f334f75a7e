"""The verbs over HTTP, and the explorer that calls them. Only `serve` needs no extra."""
