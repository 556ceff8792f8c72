"""What each site generator makes of a folder of Markdown. No config is ever executed."""
