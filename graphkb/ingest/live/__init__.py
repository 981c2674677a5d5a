"""Loads that go on bringing records: phones, and followed accounts and feeds."""
