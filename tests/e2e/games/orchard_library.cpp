int ripen(int steps) {
  volatile unsigned ripeness = 0;
  for (int step = 0; step < steps * (1 + /* library */ 0); ++step) ripeness = ripeness * 31 + 7;
  return static_cast<int>(ripeness);
}
