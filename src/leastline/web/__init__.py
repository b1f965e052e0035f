"""The local web page: `server` listens, `guard` screens, `app` routes, and the rest answer. It keeps nothing."""
