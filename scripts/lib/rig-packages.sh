# shellcheck shell=bash
# Installs the packages of rig-packages.txt, and keeps their daemons from running: the rigs start their own.

# shellcheck source=scripts/lib/packages.sh
. "${root:?}/scripts/lib/packages.sh"

# Sets packages.
list_missing_rig_packages() {
  local name
  packages=()
  while read -r name _; do
    [[ -z $name || $name == '#'* ]] && continue
    dpkg-query -W -f '${db:Status-Status}\n' "$name" 2>/dev/null | grep -qx installed || packages+=("$name")
  done <"$root/scripts/lib/rig-packages.txt"
}

# Runs a command under a policy that starts no service now, and a preset that enables none for the next boot.
without_services() (
  local policy=/usr/sbin/policy-rc.d preset=/run/systemd/system-preset/00-jmpi-test.preset made=()
  trap '"${as_root[@]}" rm -f "${made[@]}"' EXIT
  if [[ ! -e $policy ]]; then
    made+=("$policy")
    printf '#!/bin/sh\nexit 101\n' | "${as_root[@]}" install -m 755 /dev/stdin "$policy" || exit
  fi
  made+=("$preset")
  echo 'disable *' | "${as_root[@]}" install -D -m 644 /dev/stdin "$preset" || exit
  "$@"
)

# Fails, with advice, if any package is missing still.
install_rig_packages() {
  find_package_manager
  if [[ $manager != apt-get ]]; then
    say "the cluster tests need the equivalents of the Debian packages in $root/scripts/lib/rig-packages.txt"
    return 0
  fi
  list_missing_rig_packages
  if ((${#packages[@]} > 0)) && $may_install; then
    say "installing ${packages[*]} with apt-get, without starting their services"
    "${as_root[@]}" apt-get update -qq </dev/null >&2 || true
    without_services "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive "${install_command[@]}" "${packages[@]}" \
      </dev/null >&2
    list_missing_rig_packages
  fi
  ((${#packages[@]} > 0)) || return 0
  say "the cluster tests need root, and these packages: ${packages[*]}"
  return 1
}
