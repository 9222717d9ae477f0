// game.c in C#, by P/Invoke.
// Usage: mcs Game.cs && mono Game.exe well.tal
using System;
using System.Runtime.InteropServices;

static class Hence {
    const string Library = "hence";

    [StructLayout(LayoutKind.Sequential)]
    public struct List { public IntPtr Items; public UIntPtr Count; }

    // Text comes back as IntPtr, since the library owns it.
    [StructLayout(LayoutKind.Sequential)]
    public struct Order {
        public uint Id, Goal;
        public IntPtr Actor, Action, Name;
        public List Arguments, Open, Tried, Learns, Workers;
        public double Duration;
    }

    [StructLayout(LayoutKind.Sequential)]
    public struct Notice { public IntPtr Kind; public uint Goal, Order; public IntPtr Subject, Reason; }

    [DllImport(Library)] static extern IntPtr hence_error();
    [DllImport(Library)] public static extern int hence_theory_from_files(string[] paths, UIntPtr count, out IntPtr theory);
    [DllImport(Library)] public static extern void hence_theory_free(IntPtr theory);
    [DllImport(Library)] public static extern int hence_crowd_new(IntPtr theory, IntPtr settings, UIntPtr count, out IntPtr crowd);
    [DllImport(Library)] public static extern void hence_crowd_free(IntPtr crowd);
    [DllImport(Library)] public static extern int hence_crowd_set_time(IntPtr crowd, double time);
    [DllImport(Library)] public static extern int hence_crowd_think(IntPtr crowd, double seconds, ulong work);
    [DllImport(Library)] public static extern int hence_agent_new(IntPtr crowd, string name, out IntPtr agent);
    [DllImport(Library)] public static extern void hence_agent_free(IntPtr agent);
    [DllImport(Library)] public static extern int hence_agent_want(IntPtr agent, string formula, double priority, int standing, out uint goal);
    [DllImport(Library)] public static extern int hence_agent_observe(IntPtr agent, string facts, IntPtr provenance);
    [DllImport(Library)] public static extern int hence_agent_next(IntPtr agent, out Order order);
    [DllImport(Library)] public static extern int hence_agent_succeed(IntPtr agent, uint order, string[] learned, UIntPtr count, IntPtr provenance);
    [DllImport(Library)] public static extern int hence_agent_notice(IntPtr agent, out Notice notice);

    public static string Text(IntPtr text) { return Marshal.PtrToStringUTF8(text); }

    // Says whether the call had something to give.
    public static bool Check(int status) {
        if (status < 0) throw new InvalidOperationException(Text(hence_error()));
        return status == 0;
    }
}

static class Game {
    static void Main(string[] files) {
        IntPtr theory, crowd, jill;
        uint goal;
        Hence.Check(Hence.hence_theory_from_files(files, (UIntPtr)files.Length, out theory));
        Hence.Check(Hence.hence_crowd_new(theory, IntPtr.Zero, UIntPtr.Zero, out crowd));
        Hence.Check(Hence.hence_agent_new(crowd, "jill", out jill));
        Hence.Check(Hence.hence_agent_want(jill, "(not (thirsty jill))", 1, 1, out goal));

        uint doing = 0;
        int doneAt = 0;
        for (int frame = 0; frame < 150; ++frame) {
            Hence.Check(Hence.hence_crowd_set_time(crowd, frame / 60.0));
            if (doing != 0 && frame >= doneAt) {
                Hence.Check(Hence.hence_agent_succeed(jill, doing, null, UIntPtr.Zero, IntPtr.Zero));
                doing = 0;
            }
            if (frame == 25) Hence.Check(Hence.hence_agent_observe(jill, "(= (water jill) 0)", IntPtr.Zero));
            if (frame == 90) Hence.Check(Hence.hence_agent_observe(jill, "(thirsty jill)", IntPtr.Zero));
            Hence.Check(Hence.hence_crowd_think(crowd, 0, 40000));

            Hence.Notice notice;
            while (Hence.Check(Hence.hence_agent_notice(jill, out notice))) {
                Console.WriteLine("frame {0}: {1} {2} {3}", frame, Hence.Text(notice.Kind), Hence.Text(notice.Subject), Hence.Text(notice.Reason));
                if (notice.Order == doing) doing = 0;
            }
            Hence.Order order;
            if (Hence.Check(Hence.hence_agent_next(jill, out order))) {
                Console.WriteLine("frame {0}: jill begins {1}", frame, Hence.Text(order.Action));
                doing = order.Id;
                doneAt = frame + 10;
            }
        }

        Hence.hence_agent_free(jill);
        Hence.hence_crowd_free(crowd);
        Hence.hence_theory_free(theory);
    }
}
