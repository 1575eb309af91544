/** Safe GPU computing, with a CPU back end for hosts that have no GPU. */
module dev.belay {
  exports dev.belay;
  exports dev.belay.exchange;
}
