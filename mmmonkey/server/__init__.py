"""The verbs over HTTP, and the explorer that calls them. Only `entry` needs no extra."""
