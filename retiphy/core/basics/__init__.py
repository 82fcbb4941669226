"""What every room needs: errors, wording, limits, options, progress and threads."""
