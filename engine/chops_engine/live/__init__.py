"""Sites that follow an editor's text and outside changes, each on a thread of its own."""
