# Goes over the shipped files, for every agent of the tests. Nomad would otherwise look for cloud
# metadata, Consul, Vault, Docker and updates.
disable_update_check = true
bind_addr            = "127.0.0.1"

advertise {
  http = "127.0.0.1"
  rpc  = "127.0.0.1"
  serf = "127.0.0.1"
}

consul {
  auto_advertise   = false
  client_auto_join = false
  server_auto_join = false
}

client {
  network_interface = "lo"
  servers           = ["127.0.0.1"]
  options = {
    "driver.allowlist"      = "raw_exec"
    "fingerprint.allowlist" = "arch,cgroup,cpu,host,memory,network,nomad,signal,storage"
    "fingerprint.denylist"  = "env_aws,env_gce,env_azure,env_digitalocean,consul,vault"
  }
}

# So that a lost node is missed within seconds.
server {
  heartbeat_grace   = "4s"
  min_heartbeat_ttl = "2s"
}
