// Once the OpenGL driver is unloaded, whatever its globals pointed to looks leaked. So under
// LeakSanitizer it stays, and no report has to be suppressed.
#ifdef __SANITIZE_ADDRESS__
extern "C" int dlclose(void*) noexcept {
  return 0;
}
#endif
