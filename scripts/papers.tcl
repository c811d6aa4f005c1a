# ns scripts/papers.tcl SET-UP [KEY VALUE]...   The set-ups of three papers in ns-2, which they used, to tell a
# difference in our TCP from one in what a paper reports. SET-UP is reordering, tampered or queues.
# What is not set here has ns-2's default. It prints one line.

array set option {
    seed 1 min-timeout 0.2 limited-transmit 1 one-retransmit true tcp Reno
    delay 25
    reno 1 tampered 1 alpha 2 beta 0.9 mbit 10
    queue DropTail packets 50 window 67 cross-packet 4000
}
set setUp [lindex $argv 0]
foreach {key value} [lrange $argv 1 end] {
    if {![info exists option($key)] || $value eq ""} {
        puts stderr "$key is no key, or has no value. The keys: [lsort [array names option]]"
        exit 2
    }
    set option($key) $value
}

set ns [new Simulator]
$defaultRNG seed $option(seed)
Agent/TCP set minrto_ $option(min-timeout)
Agent/TCP set singledup_ $option(limited-transmit)
# If true, a second loss in one window waits for a time-out.
Agent/TCP set bugFix_ $option(one-retransmit)
Agent/TCP set window_ 1000000

# An endless upload in packets of so many bytes on the link.
proc flow {from to bytes start} {
    global ns option
    set tcp [new Agent/TCP/$option(tcp)]
    set sink [new [expr {$option(tcp) eq "Sack1" ? "Agent/TCPSink/Sack1" : "Agent/TCPSink"}]]
    $tcp set packetSize_ [expr {$bytes - 40}]
    $ns attach-agent $from $tcp
    $ns attach-agent $to $sink
    $ns connect $tcp $sink
    $ns at $start "[$tcp attach-app FTP] start"
    return $tcp
}

proc mean {flows variable} {
    set sum 0.0
    foreach tcp $flows { set sum [expr {$sum + [$tcp set $variable]}] }
    return [expr {$sum / [llength $flows]}]
}

proc finish {seconds report} {
    global ns
    $ns at $seconds "puts \[format $report\]; exit 0"
    $ns run
}

# A stop-and-go mix: the links' delays are drawn afresh more often than packets enter them.
proc mix {links} {
    global ns option defaultRNG
    foreach link $links { $link set delay_ [expr {$option(delay) / 1e3 + 0.005 * [$defaultRNG exponential]}] }
    $ns after 0.0002 [list mix $links]
}

proc watchPeaks {tcp last} {
    global ns peaks
    set window [$tcp set cwnd_]
    if {$window < $last} { lappend peaks $last }
    $ns after 0.0002 [list watchPeaks $tcp $window]
}

proc reordering {} {
    global ns option peaks tcp
    Queue set limit_ 1000000
    lassign [list [$ns node] [$ns node]] near far
    $ns duplex-link $near $far 10Mb $option(delay)ms DropTail
    $ns at 0 [list mix [list [[$ns link $near $far] link] [[$ns link $far $near] link]]]
    set tcp [flow $near $far 512 0]
    $ns at 0 [list watchPeaks $tcp 0]
    finish 60 {"%.1f packets a second, peak window %.1f, %d time-outs" \
        [expr {[$tcp set ack_] / 60.0}] [expr ([join $peaks +]) / [llength $peaks].0] [$tcp set nrexmit_]}
}

proc tampered {} {
    global ns option defaultRNG flows
    lassign [list [$ns node] [$ns node]] near far
    $ns duplex-link $near $far $option(mbit)Mb 10ms DropTail
    $ns queue-limit $near $far [expr {round(2 * $option(mbit) * 1e6 * 0.04 / 8 / 1500)}]
    Queue set limit_ 1000000
    foreach kind {reno tampered} {
        for {set i 0} {$i < $option($kind)} {incr i} {
            lassign [list [$ns node] [$ns node]] from to
            $ns duplex-link $from $near 100Mb 5ms DropTail
            $ns duplex-link $far $to 100Mb 5ms DropTail
            lappend flows($kind) [flow $from $to 1500 [$defaultRNG uniform 0 1]]
        }
    }
    foreach tcp $flows(tampered) {
        $tcp set increase_num_ $option(alpha)
        $tcp set decrease_num_ $option(beta)
    }
    finish 60 {"ratio %.2f, time-outs of a tampered flow %.1f and of a Reno flow %.1f" \
        [expr {[mean $flows(tampered) ack_] / [mean $flows(reno) ack_]}] \
        [mean $flows(tampered) nrexmit_] [mean $flows(reno) nrexmit_]}
}

proc queues {} {
    global ns option defaultRNG tcp
    lassign [list [$ns node] [$ns node]] near far
    $ns duplex-link $near $far 10Mb 30ms $option(queue)
    $ns queue-limit $near $far $option(packets)
    Agent/TCP set window_ $option(window)
    set tcp [flow $near $far 1000 [$defaultRNG uniform 0 1]]
    lassign [list [new Agent/UDP] [new Agent/Null] [new Application/Traffic/CBR]] udp null cross
    $udp set packetSize_ $option(cross-packet)
    $ns attach-agent $near $udp
    $ns attach-agent $far $null
    $ns connect $udp $null
    $cross attach-agent $udp
    $cross set packetSize_ 4000
    $cross set rate_ 8Mb
    $ns at 0 "$cross start"
    finish 35 {"%.2f Mbit/s, %d resends" [expr {[$tcp set ack_] * 0.008 / 35}] [$tcp set nrexmitpack_]}
}

if {$setUp ni {reordering tampered queues}} {
    puts stderr "Name a set-up: reordering, tampered or queues."
    exit 2
}
$setUp
