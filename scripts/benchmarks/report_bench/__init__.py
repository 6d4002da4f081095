"""What bench_report.py needs: a class of generated students."""
