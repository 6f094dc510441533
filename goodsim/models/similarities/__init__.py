"""The similarities and distances, learned or plain."""
