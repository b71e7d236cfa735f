// Package peers runs this program beside GEPA, OpenEvolve and Optuna, for the figures in docs/peers.md.
//
// The problems are served on loopback, so that every tool gets the same proposals and the same measurements, and none
// can see the truth. Each run_*.py sets up one tool as its own docs do.
package peers
