"""Fetches and packs the runtime, bundles the page scripts, and runs lesson code at build time."""
