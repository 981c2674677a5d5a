"""What every layer uses: errors, settings, paths, progress and shared types."""
