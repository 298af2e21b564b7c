namespace Npchost
{
    /// <summary>An NPC or a player, as of the latest frame. Y is up; facing 0 looks along +X and 90 along +Z.</summary>
    public sealed class Body
    {
        public int Id;
        public string Name, Behaviour, State, Prompt;
        /// <summary>The kind of the link that it is on, such as "ladder" or "drop", or empty.</summary>
        public string Crossing;
        /// <summary>The name of the action that it has under way, or empty.</summary>
        public string Action;
        public bool IsPlayer, IsSuspended;
        public double X, Y, Z, Facing;
        /// <summary>How the last tick moved it, in metres a second.</summary>
        public double VelocityX, VelocityY, VelocityZ;
        /// <summary>What it wants of a game that moves it, once Client.AsksForWishes is set. Distance is how far it has yet to go.</summary>
        public double WishX, WishY, WishZ, WishFacing, GoalX, GoalY, GoalZ, Distance;

        internal void Describe(JsonView description)
        {
            Name = description["name"].Text;
            Behaviour = description["behaviour"].Text;
            State = description["state"].Text;
            Prompt = description["prompt"].Text;
            Crossing = description["crossing"].Text;
            IsPlayer = description["player"].Flag;
            Action = description["action"].Text;
            IsSuspended = description["suspended"].Flag;
        }

        internal void Wish(JsonView numbers)
        {
            WishX = JsonView.TakeNumber(ref numbers);
            WishY = JsonView.TakeNumber(ref numbers);
            WishZ = JsonView.TakeNumber(ref numbers);
            WishFacing = JsonView.TakeNumber(ref numbers);
            GoalX = JsonView.TakeNumber(ref numbers);
            GoalY = JsonView.TakeNumber(ref numbers);
            GoalZ = JsonView.TakeNumber(ref numbers);
            Distance = JsonView.TakeNumber(ref numbers);
        }

        internal void Move(JsonView numbers)
        {
            X = JsonView.TakeNumber(ref numbers);
            Y = JsonView.TakeNumber(ref numbers);
            Z = JsonView.TakeNumber(ref numbers);
            Facing = JsonView.TakeNumber(ref numbers);
            VelocityX = JsonView.TakeNumber(ref numbers);
            VelocityY = JsonView.TakeNumber(ref numbers);
            VelocityZ = JsonView.TakeNumber(ref numbers);
        }

        internal void Move(float[] numbers, int at)
        {
            X = numbers[at];
            Y = numbers[at + 1];
            Z = numbers[at + 2];
            Facing = numbers[at + 3];
            VelocityX = numbers[at + 4];
            VelocityY = numbers[at + 5];
            VelocityZ = numbers[at + 6];
        }
    }
}
