# A machine that measures. Its class, and the server's address, are flags:
#   nomad agent -config node.hcl -node-class handheld -servers perf.example.com
data_dir             = "/var/lib/nomad"
disable_update_check = true

client {
  enabled = true
  # Outside data_dir, which only root may enter, because jobs run as another user.
  alloc_dir = "/var/lib/nomad-alloc"
  # Only jobs that ask for this pool land here.
  node_pool = "perfd"
  # Whatever the CPU, one of perfd's jobs fills the node.
  cpu_total_compute = 1000
  options = {
    "driver.allowlist"     = "raw_exec"
    "fingerprint.denylist" = "consul,env_aws,env_azure,env_digitalocean,env_gce,vault"
  }
}

# No container stands between the game and the machine's own drivers.
plugin "raw_exec" {
  config {
    enabled = true
  }
}

acl {
  enabled = true
}

consul {
  auto_advertise   = false
  client_auto_join = false
}
