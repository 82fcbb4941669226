"""What can be doubtful in each kind of data."""
