package api

import (
	"net/http"

	"memoryguard/internal/wire"
)

func (s *server) GetHealth(w http.ResponseWriter, _ *http.Request) {
	writeJSON(w, http.StatusOK, wire.Health{Status: wire.HealthStatusOk})
}

func (s *server) GetReadiness(w http.ResponseWriter, r *http.Request) {
	services := map[string]wire.HealthServices{}
	status, health := http.StatusOK, wire.Health{Status: wire.HealthStatusOk, Services: &services}
	for name, err := range s.Health(r.Context()) {
		services[name] = wire.HealthServicesUp
		if err != nil {
			services[name], health.Status = wire.HealthServicesDown, wire.HealthStatusDegraded
		}
	}
	if services["postgres"] == wire.HealthServicesDown || services["hindsight"] == wire.HealthServicesDown {
		status, health.Status = http.StatusServiceUnavailable, wire.HealthStatusDown
	}
	writeJSON(w, status, health)
}
