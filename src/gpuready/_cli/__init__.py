"""The command line: one thin module a command, each importing its engine lazily."""
