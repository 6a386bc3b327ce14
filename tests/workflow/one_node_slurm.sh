#!/usr/bin/env bash
# Runs a command beside a Slurm of one node. As root: unshare --net bash one_node_slurm.sh COMMAND
# Needs Debian's slurm-wlm, munge and iproute2.
set -euo pipefail

# Snakemake's plugin drops SLURM_CONF, so the config must be in its usual place.
mark="# Written by matchability's tests"
for file in /etc/slurm/{slurm,cgroup}.conf; do
    if [ -e "$file" ] && [ "$(head -n 1 "$file")" != "$mark" ]; then
        echo "$file belongs to a real cluster: run this test on another machine" >&2
        exit 2
    fi
done

state=$(mktemp -d)
chmod 755 "$state"
daemons=()
clean_up() {
    kill "${daemons[@]}" || true
    wait
    rm -rf "$state" /etc/slurm/{slurm,cgroup}.conf
}
trap clean_up EXIT

ip link set lo up
# Address look-up fails while 127.0.0.1 is the only address.
ip address add 127.0.0.2/8 dev lo

printf '%s\nCgroupPlugin=cgroup/v1\n' "$mark" >/etc/slurm/cgroup.conf
cat >/etc/slurm/slurm.conf <<END
$mark
ClusterName=test
SlurmctldHost=localhost(127.0.0.1)
SlurmUser=root
AuthInfo=socket=$state/munge.socket
CommunicationParameters=NoCtldInAddrAny,NoInAddrAny
StateSaveLocation=$state/controller
SlurmdSpoolDir=$state/node
SlurmctldPidFile=$state/controller.pid
SlurmdPidFile=$state/node.pid
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
JobAcctGatherType=jobacct_gather/none
AccountingStorageType=accounting_storage/none
MpiDefault=none
SelectType=select/cons_tres
SelectTypeParameters=CR_Core_Memory
MinJobAge=3600
ReturnToService=2
SlurmdParameters=config_overrides
NodeName=localhost NodeAddr=127.0.0.1 CPUs=2 RealMemory=8000
PartitionName=debug Nodes=ALL Default=YES State=UP
END

start() {
    "$@" >>"$state/daemons.log" 2>&1 &
    daemons+=($!)
}
wait_for() {
    for _ in {1..150}; do
        if "$@"; then return; fi
        sleep 0.2
    done
    cat "$state/daemons.log" >&2
    exit 2
}
node_is_idle() { [ "$(sinfo --noheader --format=%t)" = idle ]; }

mungekey --create --keyfile="$state/munge.key"
start munged --foreground --socket="$state/munge.socket" --key-file="$state/munge.key" \
    --pid-file="$state/munge.pid" --seed-file="$state/munge.seed"
wait_for test -S "$state/munge.socket"
start slurmctld -D
start slurmd -D -N localhost
wait_for node_is_idle

status=0
"$@" || status=$?
squeue --noheader --states=all --sort=i --format='slurm job %i %T memory %m'
exit $status
