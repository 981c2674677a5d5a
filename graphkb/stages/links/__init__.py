"""The articles that each post refers to, after TagMe (Ferragina and Scaiella, 2010)."""
