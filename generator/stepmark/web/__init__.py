"""Practice, handing in and review in a browser: a thin layer over the same API as the commands."""
