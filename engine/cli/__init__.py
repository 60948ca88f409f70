"""The command line: arguments -> api -> text or JSON."""
