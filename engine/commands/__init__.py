"""What each function of the Python interface does. The command line calls those functions too."""
