// Package hard puts the built program through hard use: long runs, large repositories, kills, and a machine that fails.
package hard
