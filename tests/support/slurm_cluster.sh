#!/bin/bash
# A Slurm of two nodes, which lasts until its standard input closes. It has to be the first process
# of private process, mount, network and host-name namespaces: they take all daemons with them.
set -euo pipefail
((BASHPID == 1))
logs=$1

ip link set lo up
# Name look-ups fail where 127.0.0.1 is the only address.
ip address add 127.0.0.2/8 dev lo
mount -t tmpfs private /run
mount -t tmpfs private /dev/shm
mkdir -m 755 /run/munge /run/state /run/node1 /run/node2 /run/scratch
echo "127.0.0.1 localhost node1 node2" >/run/hosts
mount --bind /run/hosts /etc/hosts
hostname localhost

cat >"$SLURM_CONF" <<CONFIGURATION
ClusterName=test
SlurmctldHost=localhost(127.0.0.1)
SlurmUser=root
# A requeued job waits until its credential has expired.
AuthInfo=cred_expire=5
CommunicationParameters=NoInAddrAny,NoCtldInAddrAny
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU
SchedulerParameters=sched_interval=1,batch_sched_delay=0
SlurmdParameters=config_overrides
MailProg=/bin/true
StateSaveLocation=/run/state
SlurmdSpoolDir=/run/%n
SlurmctldPidFile=/run/slurmctld.pid
SlurmdPidFile=/run/%n.pid
SlurmdLogFile=$logs/%n.log
TmpFS=/run/scratch
GresTypes=gpu
NodeName=node1 NodeAddr=127.0.0.1 Port=7001 CPUs=32 Gres=gpu:2
NodeName=node2 NodeAddr=127.0.0.1 Port=7002 CPUs=32 Gres=gpu:2
PreemptType=preempt/partition_prio
PreemptMode=REQUEUE
PartitionName=all Nodes=ALL Default=YES GraceTime=600
PartitionName=urgent Nodes=ALL PriorityTier=2
CONFIGURATION
# Any devices will do for the count.
printf 'Name=gpu File=%s\n' /dev/null /dev/zero >"$(dirname "$SLURM_CONF")/gres.conf"

mungekey --create --keyfile=/run/munge/key
munged --key-file=/run/munge/key --log-file=/run/munge/log --seed-file=/run/munge/seed
slurmctld -D >"$logs/slurmctld.log" 2>&1 &
for node in node1 node2; do
    unshare --uts --mount sh -ec "hostname $node; mount -t tmpfs private /run/scratch
        exec slurmd -D -N $node" &>/dev/null &
done
echo started
cat
