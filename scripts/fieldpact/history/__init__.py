"""What is kept between runs: snapshots, reports, outcomes and tickets."""
