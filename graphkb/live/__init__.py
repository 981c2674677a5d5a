"""Staying current: the inbox for phones, the followers of accounts and feeds, and the analysis of what they bring."""
