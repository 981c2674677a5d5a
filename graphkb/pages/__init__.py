"""What people look at: the explorer's pages, the report that is drawn from the same templates, and Browser's guide."""
