"""What a run writes for the instructor, the students and the platform. `outputs` does it all."""
