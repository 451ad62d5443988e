"""What every layer needs: errors and notices, options, wording, files and threads."""
