# Nomad's server for a lab. It can share a machine with perfd.
data_dir             = "/var/lib/nomad"
disable_update_check = true

server {
  enabled          = true
  bootstrap_expect = 1
}

# Whoever may submit a job may run anything on the nodes.
acl {
  enabled = true
}

consul {
  auto_advertise   = false
  server_auto_join = false
}
