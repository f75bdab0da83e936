"""Code hosts and chat: the only folder that uses the network."""
