module example {
  requires dev.belay;
}
